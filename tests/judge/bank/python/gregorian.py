class Year:
    def __init__(self, number):
        self.number = number

    def _divisible_by(self, n):
        return self.number % n == 0

    def is_leap(self):
        if self._divisible_by(100):
            return self._divisible_by(400)
        return self._divisible_by(4)
