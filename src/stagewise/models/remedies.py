"""A finding as a paper's readers get it: what was found, and not what the author should do."""

import re

from stagewise.text.language import Language

_INSTRUCTION = re.compile(
    r"`|^(Add|Analyse|Ask|Check|Choose|Convert|Correct|Expect|Fill|Give|Judge|Keep|Leave|Merge|"
    r"Name|Read|Remove|Try|Use)\b|[;,] (so )?(check|read|use|add|try)\b"
)


def message_sentences(message: str) -> list[str]:
    """The sentences of a message whose fields are yet to be filled."""
    return re.split(r"(?<=\.)(?<!\bal\.) (?=[A-ZÄÖÜÆØÅ`{])", message)


def without_remedy(message: str, say: Language) -> str:
    """The translated message up to its first instruction. Remedies stand last in a message."""
    english = message_sentences(message)
    count = next((n for n, text in enumerate(english) if _INSTRUCTION.search(text)), None)
    fields = {name: f"{{{name}}}" for name in re.findall(r"{(\w+)}", message)}
    return " ".join(message_sentences(say(message, **fields))[:count])
