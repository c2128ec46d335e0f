"""A conversation of any length, fitted to a budget of tokens."""

from collections.abc import Sequence

from repotell.engine.chat.reply import Reply, Turn
from repotell.engine.text.tokens import clip, count_tokens
from repotell.models.chat import Message

_MESSAGE_OVERHEAD = 12
_OPENING_TOKENS = 200
_TOPIC_TOKENS = 40


def fitted(turns: Sequence[Turn], tokens: int) -> tuple[str, list[Message]]:
    """A list of what was asked earlier, and the latest exchanges whole.

    The list always starts with the opening message, which usually sets the subject.
    """
    exchanges = [
        (turn.reply.request or turn.prompt, _own_words(turn.reply))
        for turn in turns
        if turn.reply and turn.reply.kind not in ("refusal", "failure")
    ]
    room = tokens * 3 // 4 if len(exchanges) > 1 else tokens
    recent: list[Message] = []
    while exchanges and room > 4 * _MESSAGE_OVERHEAD:
        asked, answered = exchanges[-1]
        room -= 2 * _MESSAGE_OVERHEAD
        if not recent:  # the last exchange is kept, even if only in part
            asked = clip(asked, room // 2)
            answered = clip(answered, room - count_tokens(asked))
        if len(answered) > room * 6 or (cost := count_tokens(asked + " " + answered)) > room:
            break
        room -= cost
        recent[:0] = [Message("user", asked), Message("assistant", answered)]
        exchanges.pop()
    spent = sum(count_tokens(message.content) + _MESSAGE_OVERHEAD for message in recent)
    return _topics([asked for asked, _ in exchanges], tokens - spent), recent


def _own_words(reply: Reply) -> str:
    """Without the closing label of generated text, which a model would imitate."""
    return reply.markdown.rpartition("\n\n")[0] if reply.generated else reply.markdown


def _topics(requests: Sequence[str], tokens: int) -> str:
    heading = "Earlier, the user asked:"
    tokens -= count_tokens(heading) + 3
    if not requests or tokens <= 0:
        return ""
    opening = clip(" ".join(requests[0].split()), min(_OPENING_TOKENS, tokens))
    tokens -= count_tokens(opening)
    later: list[str] = []
    for request in reversed(requests[1:]):
        line = clip(" ".join(request.split()), _TOPIC_TOKENS)
        if (tokens := tokens - count_tokens(line) - 3) < 0:
            break
        later.insert(0, line)
    return "\n- ".join([heading, opening, *later])


def recap(turns: Sequence[Turn], tokens: int) -> str:
    """The same, as one text."""
    topics, recent = fitted(turns, tokens)
    lines = (f"{message.role.capitalize()}: {message.content.strip()}" for message in recent)
    return "\n".join(filter(None, [topics, *lines]))
