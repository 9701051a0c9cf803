"""Students' ids and names: matched across files that spell them differently, and as file names."""

import hashlib
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Collection

_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069/\\:*?"<>|]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_NUMBER = re.compile(r"(\d{1,3}(?:[., ]\d{3})+|\d+)(?:[.,]00?)?")
_LONGEST_BYTES = 160


def id_key(text: str) -> str:
    """One spelling for an id. Brightspace puts `#` in front, and Excel makes it a number."""
    key = _folded(text).strip().lstrip("#'")
    if number := _NUMBER.fullmatch(key):
        return re.sub(r"\D", "", number[1]).lstrip("0") or "0"
    return key


def name_key(text: str) -> str:
    """One spelling whatever the order of the words, their accents and their punctuation."""
    return " ".join(sorted(_words(text))).strip()


def run_together(text: str) -> set[str]:
    """The keys that a name may have without spaces. Canvas writes First Last as lastfirst."""
    words = _words(text)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def file_stems(students: Collection[str]) -> dict[str, str]:
    """Each id as a file name that is safe, and its own, on any system. Mostly the id itself."""
    alike = Counter(_folded(student) for student in students)
    stems, encoding = {}, sys.getfilesystemencoding()
    for student in students:
        encoded = _UNSAFE.sub("_", student).encode(encoding, errors="ignore")
        stem = encoded[:_LONGEST_BYTES].decode(encoding, errors="ignore")
        if stem != student or alike[_folded(student)] > 1 or _DEVICE.match(stem):
            stem = f"{stem.replace('.', '_')}~{hashlib.sha256(student.encode()).hexdigest()[:12]}"
        stems[student] = stem
    return stems


def _words(name: str) -> list[str]:
    plain = re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFD", _folded(name)))
    return re.split(r"[\s,._-]+", plain)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
