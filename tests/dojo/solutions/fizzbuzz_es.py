def fizzbuzz(numero):
    palabra = "Fizz" if numero % 3 == 0 else ""
    if numero % 5 == 0:
        palabra += "Buzz"
    return palabra or str(numero)
