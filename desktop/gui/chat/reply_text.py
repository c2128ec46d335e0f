"""The text of a reply. Each citation opens its source, and the mark before it unfolds its excerpt."""

from PySide6.QtCore import QUrl, Signal

from repotell.desktop.gui.chat.citations import Citation, Shown
from repotell.desktop.gui.chat.rich_text import RichText
from repotell.desktop.gui.common.session import Session

_FOLD, _ALL = "fold", "all"


class ReplyText(RichText):
    folding = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Reply")
        self._shown = Shown()
        self._unfolded: set[int] = set()

    def show_reply(self, shown: Shown) -> None:
        self._shown = shown
        self._draw()

    @property
    def _foldable(self) -> set[int]:
        return {place for place, citation in enumerate(self._shown.citations) if citation.excerpt}

    def _draw(self) -> None:
        lead, citations, rest, diagrams = self._shown
        parts = [lead]
        if citations:
            verb = "Show" if self._foldable - self._unfolded else "Hide"
            toggle = f' · <a href="{_FOLD}:{_ALL}">{verb} excerpts</a>' if self._foldable else ""
            title = "Evidence" if lead else "Best matches"
            parts.append(f'<p class="muted" style="margin-top: 10px"><b>{title}</b>{toggle}</p>')
            parts += [self._citation(place, citation) for place, citation in enumerate(citations)]
        self.show_html("".join([*parts, rest]), diagrams)

    def _citation(self, place: int, citation: Citation) -> str:
        is_open = place in self._unfolded
        mark = f'<a href="{_FOLD}:{place}">{"▾" if is_open else "▸"}&nbsp;&nbsp;</a>'
        mark = mark if citation.excerpt else "▪&nbsp;&nbsp;"
        indent = self.fontMetrics().horizontalAdvance("▸  ")
        style = f"margin: 2px 0 2px {indent}px; text-indent: -{indent}px"
        return f'<p class="muted" style="{style}">{mark}{citation.line}</p>{citation.excerpt if is_open else ""}'

    def follow(self, url: QUrl) -> None:
        if url.scheme() != _FOLD:
            super().follow(url)
            return
        if url.path() == _ALL:
            self._unfolded = self._foldable if self._foldable - self._unfolded else set()
        else:
            self._unfolded ^= {int(url.path())}
        self.folding.emit()
        self._draw()

    def hover(self, url: QUrl) -> None:
        super().hover(QUrl() if url.scheme() == _FOLD else url)
