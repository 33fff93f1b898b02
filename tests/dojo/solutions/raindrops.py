def raindrops(n):
    sounds = {3: "Pling", 5: "Plang", 7: "Plong"}
    return "".join(sound for k, sound in sounds.items() if n % k == 0) or str(n)
