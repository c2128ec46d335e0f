"""What can be done with the document that is shown."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from repotell.desktop.gui.common.remedies import worded
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, confirm, menu_item
from repotell.desktop.gui.document import exporting
from repotell.errors import Action, RepotellError
from repotell.job import Draft, Event, Job, Notice, Progress

if TYPE_CHECKING:
    from repotell.desktop.gui.document.document_pane import DocumentPane
    from repotell.engine.documents.notes.changelog_file import ChangelogEdit


class DocumentActions:
    def __init__(self, pane: "DocumentPane", session: Session) -> None:
        self._pane, self._session = pane, session
        pane.busy.add(button("Stop", self.stop))

    def fill_menu(self, menu: QMenu) -> None:
        saved = self._pane.document and self._pane.document.saved
        menu.clear()
        for suffix in ("md", "html", "pdf"):
            menu_item(menu, f"Export as {exporting.FORMATS[suffix]}…", partial(self.export, suffix))
        if saved and saved.kind == "overview" and saved.route:
            menu.addAction("Export as linked pages…", self.export_pages)
        if saved and saved.extra and (not saved.route or saved.route.parameters.get("format", "full") == "full"):
            menu.addSeparator()
            menu.addAction("Add to the changelog…", self.add_to_changelog)
            menu_item(menu, "Copy for a release page", partial(self.copy_in_format, "release-page"))
            menu_item(menu, "Copy as an announcement", partial(self.copy_in_format, "announcement"))
        menu.addSeparator()
        menu.addAction("Copy as Markdown", self.copy)
        menu.addAction("Copy as rich text", self.copy_rich_text)

    def export(self, suffix: str = "md") -> None:
        markdown = self._pane.markdown
        exporting.export_markdown(self._pane, self._session, self._pane.title, lambda: markdown, suffix)

    def copy(self) -> None:
        exporting.copy_markdown(self._session, self._pane.markdown)

    def copy_rich_text(self) -> None:
        exporting.copy_rich_text(self._session, self._pane.markdown)

    def show_versions(self) -> None:
        from repotell.desktop.gui.document.versions import VersionsDialog

        if self._pane.document:
            VersionsDialog(self._pane, self._session, self._pane.document).open()

    def regenerate(self) -> None:
        pane, session, document, workspace = self._pane, self._session, self._pane.document, self._session.workspace
        if not (document and workspace and pane.busy.isHidden()):
            return

        def hear(event: Event) -> None:
            pane.busy.report(event)
            if isinstance(event, Notice):
                session.said.emit(worded(event.message, event.action))
            elif (
                isinstance(event, Draft) and pane.document is document and document.saved and not document.saved.edited
            ):
                pane.view.show_markdown(event.markdown)

        def done(_: object) -> None:
            pane.busy.hide()
            document.change()

        document.save()
        pane.busy.report(Progress("Writing it again; your edits are kept"))
        work = partial(session.app.regenerate, workspace, document.id)
        session.start(pane, work, done, failed=self._failed, events=hear, slot="work")

    def stop(self) -> None:
        self._session.tasks.abandon(self._pane, "work")
        self._pane.busy.hide()
        self._pane.view.show_markdown(self._pane.markdown)

    def _failed(self, error: RepotellError) -> None:
        self.stop()
        self._session.tasks.failed.emit(error)

    def export_pages(self) -> None:
        pane, session, workspace = self._pane, self._session, self._session.workspace
        saved = pane.document and pane.document.saved
        if not (workspace and saved and (route := saved.route)):
            return

        def write(folder: Path, force: bool) -> None:
            def done(pages: list[Path]) -> None:
                pane.busy.hide()
                session.said.emit(f"Saved {len(pages)} pages in {folder}")

            def failed(error: RepotellError) -> None:
                if force or error.action != Action("replace_file"):
                    self._failed(error)
                else:
                    pane.busy.hide()
                    confirm(pane, "Replace files in that folder?", error.cause, "Replace", lambda: write(folder, True))

            pane.busy.report(Progress("Writing the pages"))
            session.start(
                pane,
                lambda job: workspace.overview_pages(folder, path=route.parameters.get("path"), force=force, job=job),
                done,
                failed=failed,
                events=pane.busy.report,
                slot="work",
            )

        exporting.choose_folder(pane, "Choose a folder for the pages", lambda folder: write(folder, False))

    def add_to_changelog(self) -> None:
        from repotell.desktop.gui.document.changelog_dialog import ChangelogDialog

        session, workspace, markdown = self._session, self._session.workspace, self._pane.markdown
        saved = self._pane.document and self._pane.document.saved
        if not (workspace and saved):
            return

        def find(_: Job) -> Path:
            from repotell.engine.documents.notes.changelog_file import usual_changelog

            return usual_changelog(workspace.repository.root)

        def plan(file: Path) -> "ChangelogEdit":
            from repotell.engine.documents.notes.changelog_file import plan_edit
            from repotell.engine.saved.notes_entries import kept_facts

            return plan_edit(file, markdown, kept_facts(saved.extra), workspace.repository.git)

        session.start(self._pane, find, lambda file: ChangelogDialog(self._pane, session, file, plan).open())

    def copy_in_format(self, format: str) -> None:
        session, workspace, markdown = self._session, self._session.workspace, self._pane.markdown
        saved = self._pane.document and self._pane.document.saved
        if not (workspace and saved):
            return

        def reshape(_: Job) -> str:
            from repotell.engine.documents.notes.formats import in_format
            from repotell.engine.saved.notes_entries import kept_facts

            return str(in_format(format, markdown, kept_facts(saved.extra), workspace.repository.git))

        session.start(self._pane, reshape, partial(exporting.copy_markdown, session))
