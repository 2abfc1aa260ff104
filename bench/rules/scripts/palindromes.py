"""Cut a palindrome of two or more letters out of a word, and close the gap."""

from grundy import game


def morse(n):
    return "".join("ab"[bin(k).count("1") % 2] for k in range(n))


def is_palindrome(text):
    return text == text[::-1]


@game
def palindromes(word):
    for start in range(len(word)):
        for end in range(start + 2, min(start + 5, len(word)) + 1):
            if is_palindrome(word[start:end]):
                yield palindromes(word[:start] + word[end:])
