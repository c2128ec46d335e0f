"""The menus, their shortcuts, and what each command does."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMessageBox

from repotell.desktop.gui.common.theme import DARK, ZOOMS, icon
from repotell.desktop.gui.common.widgets import literal, menu_item
from repotell.engine.documents.registry import FOLDERS, kind_named, kinds
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.desktop.gui.shell.window import Window
    from repotell.engine.chat.completion import Completions

_KEY = QKeySequence.StandardKey
# A command's name, its text and its keys; None is a separator.
_MENUS: dict[str, list[tuple[str, str, str | QKeySequence.StandardKey] | None]] = {
    "&File": [
        ("open", "&Open Repository…", _KEY.Open),
        ("clone", "C&lone from a URL…", "Ctrl+Shift+O"),
        ("leave", "&Close Repository", ""),
        None,
        ("export", "&Export as Markdown…", _KEY.Save),
        ("export_html", "Export as &HTML…", ""),
        ("export_pdf", "Export as &PDF…", _KEY.Print),
        None,
        ("settings", "&Settings…", "Ctrl+,"),
        ("quit", "&Quit", "Ctrl+Q"),
    ],
    "&Edit": [
        ("copy", "Copy Document as &Markdown", "Ctrl+Shift+C"),
        ("copy_rich", "Copy Document as &Rich Text", ""),
        None,
        ("find", "&Find in Document…", _KEY.Find),
        ("search", "&Search Conversations", "Ctrl+Shift+F"),
    ],
    "&Chat": [
        ("new", "&New Conversation", _KEY.New),
        ("message", "Go to the &Message Box", "Ctrl+L"),
        ("library", "Prompt &Library", "Ctrl+Shift+P"),
        ("attach", "&Attach Files…", "Ctrl+Shift+A"),
        ("stop", "&Stop", "Esc"),
    ],
    "&Repository": [
        ("pictures", "&Pictures", "Ctrl+5"),
        None,
        ("check", "Chec&k a Document Against the Code…", ""),
        ("people", "Peop&le…", ""),
        ("index", "&Index and Skipped Files", ""),
        ("tools", "Project &Tools", ""),
        ("forget", "&Forget…", ""),
    ],
    "&View": [
        ("palette", "Command &Palette…", "Ctrl+K"),
        None,
        ("zoom_in", "Zoom &In", "Ctrl++"),
        ("zoom_out", "Zoom &Out", "Ctrl+-"),
        ("zoom_reset", "&Usual Text Size", "Ctrl+0"),
        ("theme", "Switch to the Light or &Dark Theme", ""),
        None,
        ("sidebar", "Show or Hide the &Sidebar", "Ctrl+B"),
        ("next_pane", "&Next Pane", "F6"),
        ("close_tab", "&Close Tab", "Ctrl+W"),
        None,
        ("models", "&Models", "Ctrl+Shift+M"),
    ],
    "&Help": [("launcher", "Add a Desktop &Launcher", ""), ("about", "&About repotell", "")],
}
_NEED_REPOSITORY = (*FOLDERS, "leave", "pictures", "check", "people", "index", "tools", "forget")
_NEED_DOCUMENT = ("export", "export_html", "export_pdf", "copy", "copy_rich", "find")


def _documents() -> list[tuple[str, str, str]]:
    keys = (f"Ctrl+{digit}" for digit in "12346789")  # 5 is the pictures'
    offered = [(name, kind) for name, kind in kinds().items() if kind.icon]
    return [(name, f"{kind.label}…" if kind.has_form else kind.label, next(keys, "")) for name, kind in offered]


class Commands(QObject):
    """Each command has a name, by which the menus and `Session.command` run it."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._handlers = self._by_name()
        self.actions: dict[str, QAction] = {}
        self._menus = {title: window.menuBar().addMenu(title) for title in _MENUS}
        self._session.command.connect(self.run)

    def fill_menus(self) -> None:
        """After the first frame, which need not wait for the kinds of document to load."""
        window = self._window
        for title, entries in _MENUS.items():
            menu = self._menus[title]
            for entry in [*_documents(), None, *entries] if title == "&Repository" else entries:
                if entry is None:
                    menu.addSeparator()
                    continue
                name, text, keys = entry
                self.actions[name] = action = menu_item(menu, text, partial(self.run, name))
                action.setShortcut(QKeySequence(keys))
                action.setData(title.replace("&", ""))
                if name == "open":
                    self._recent = menu.addMenu("Open &Recent")
        self.actions["zoom_in"].setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])  # with Shift or without
        self._recent.aboutToShow.connect(self._fill_recent)
        window.side.notes_wanted.connect(lambda tag: self._request("release_notes", {"range": tag}))
        for change in (self._session.repository_changed, window.side.tabs_changed, window.chat.changed):
            change.connect(self._enable)
        self._enable()

    def _by_name(self) -> dict[str, Callable[[], object]]:
        window, session = self._window, self._session
        chat, side, sidebar = window.chat, window.side, window.sidebar
        return {name: partial(self._write, name) for name in FOLDERS} | {
            "open": self._open,
            "clone": self.clone,
            "leave": lambda: session.switch_to(None),
            "export": lambda: side.documents.commands.export("md"),
            "export_html": lambda: side.documents.commands.export("html"),
            "export_pdf": lambda: side.documents.commands.export("pdf"),
            "settings": self._settings,
            "quit": window.close,
            "copy": lambda: side.documents.commands.copy(),
            "copy_rich": lambda: side.documents.commands.copy_rich_text(),
            "find": lambda: side.present(side.documents, "Document").finder.begin(),
            "search": self._search,
            "new": chat.new,
            "message": chat.composer.setFocus,
            "library": chat.composer.library.showMenu,
            "attach": chat.composer.attachments.choose,
            "stop": chat.stop,
            "pictures": lambda: side.present(side.pictures, "Pictures").choose(),
            "check": self._check,
            "people": self._people,
            "index": lambda: side.present(side.index, "Index"),
            "tools": lambda: side.present(side.tools, "Project tools").refresh(),
            "forget": self._forget,
            "palette": self._palette,
            "zoom_in": lambda: self._zoom(1),
            "zoom_out": lambda: self._zoom(-1),
            "zoom_reset": lambda: self._zoom(0),
            "theme": lambda: session.configure(theme="light" if session.theme.colours is DARK else "dark"),
            "sidebar": lambda: sidebar.setVisible(sidebar.isHidden()),
            "next_pane": self._next_pane,
            "close_tab": lambda: side.dismiss(side.currentWidget()),
            "models": self._models,
            "embeddings": lambda: side.present(side.setup, "Models").download_embeddings(),
            "launcher": self._launcher,
            "about": self._about,
        }

    def run(self, name: str) -> None:
        if name in self.actions and not self.actions[name].isEnabled():
            if name in _NEED_REPOSITORY:
                self._open()
        else:
            self._handlers[name]()

    def _enable(self) -> None:
        window = self._window
        for name in self.actions.keys() & _NEED_REPOSITORY:
            self.actions[name].setEnabled(self._session.workspace is not None)
        for name in _NEED_DOCUMENT:
            self.actions[name].setEnabled(window.side.shown_document is not None)
        self.actions["stop"].setEnabled(window.chat.busy)
        self.actions["close_tab"].setEnabled(window.side.count() > 0)

    def _palette(self) -> None:
        from repotell.desktop.gui.shell.palette import Choice, Palette

        choices = [
            Choice(offer.title, kind_named(offer.kind).icon, offer.detail, partial(self._window.take, offer))
            for offer in self._window.whereabouts.offers
        ]
        for name, action in sorted(self.actions.items(), key=lambda named: named[0] not in FOLDERS):
            if action.isEnabled() and name != "palette":
                keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                glyph = kind_named(name).icon if name in FOLDERS else "command"
                choices.append(Choice(action.text().replace("&", ""), glyph, keys, action.trigger, action.data()))
        sidebar = self._window.sidebar
        for shelf in (sidebar.documents, sidebar.conversations, sidebar.repositories):
            sort = shelf.accessibleName()
            for row in shelf.rows:
                aside = row.detail or sort.removesuffix("s")
                choices.append(Choice(row.text, shelf.glyph, aside, partial(shelf.chosen.emit, row.key), sort))
        Palette(self._window, choices).open()

    def _zoom(self, steps: int) -> None:
        """No steps go back to the usual size."""
        place = max(0, min(len(ZOOMS) - 1, ZOOMS.index(self._session.theme.zoom) + steps))
        self._session.zoom_to(ZOOMS[place] if steps else 100)
        self._session.said.emit(f"Text at {self._session.theme.zoom}%")

    def _fill_recent(self) -> None:
        self._recent.clear()
        for root in list(self._window.sidebar.known)[:12]:
            menu_item(self._recent, literal(str(root)), partial(self._session.open, str(root)))
        if self._recent.isEmpty():
            self._recent.addAction("None yet").setEnabled(False)

    def _write(self, name: str) -> None:
        from repotell.desktop.gui.document.request_form import RequestForm

        def show_form(names: "Completions") -> None:
            RequestForm(self._window, kind, names, self._session.app.settings, partial(self._request, name)).open()

        kind = kind_named(name)
        if kind.has_form:
            self._with_names(show_form)
        else:
            self._request(name, {})

    def _request(self, kind: str, parameters: dict[str, object]) -> None:
        from repotell.engine.routing.route import Route

        route = Route(kind=kind).filled(parameters)
        self._window.chat.send(route.spelled_out, route)

    def _with_names(self, then: Callable[["Completions"], object]) -> None:
        def load(job: Job) -> "Completions":
            from repotell.engine.chat.completion import Completions

            assert workspace
            return Completions.load(workspace, job)

        def loaded(names: "Completions") -> None:
            self._session.said.emit("")
            then(names)

        workspace = self._session.workspace
        if names := self._window.chat.composer.text.completions:
            then(names)
        else:
            self._session.said.emit("Reading tags and people…")
            self._session.start(self, load, loaded, slot="names")

    def _open(self) -> None:
        from repotell.desktop.gui.document.exporting import choose_folder

        choose_folder(self._window, "Open a git repository", lambda folder: self._session.open(str(folder)))

    def clone(self, url: str = "") -> None:
        from repotell.desktop.gui.common.forms import CloneForm

        CloneForm(self._window, self._session.open, url).open()

    def _settings(self) -> None:
        from repotell.desktop.gui.setup.settings_form import SettingsForm

        self._session.start(
            self, lambda _: self._session.app, lambda _: SettingsForm(self._window, self._session).open()
        )

    def _check(self) -> None:
        from repotell.desktop.gui.document.check_dialog import choose_and_check

        choose_and_check(self._window, self._session)

    def _people(self) -> None:
        from repotell.desktop.gui.setup.people_dialog import PeopleDialog

        if workspace := self._session.workspace:
            dialog = PeopleDialog(self._window, self._session, workspace)
            dialog.finished.connect(lambda: self._window.chat.composer.reload())
            dialog.open()

    def _search(self) -> None:
        self._window.sidebar.show()
        self._window.sidebar.search.setFocus()

    def _forget(self) -> None:
        if root := self._session.root:
            self._window.sidebar.ask_to_forget(root)

    def _next_pane(self) -> None:
        window, focus = self._window, QApplication.focusWidget()
        stops = (
            (window.sidebar, window.sidebar.search),
            (window.chat, window.chat.composer),
            (window.side, window.side.tabBar()),
        )
        shown = [stop for stop in stops if stop[0].isVisible()]
        now = next((at for at, (pane, _) in enumerate(shown) if focus and pane.isAncestorOf(focus)), -1)
        shown[(now + 1) % len(shown)][1].setFocus(Qt.FocusReason.TabFocusReason)

    def _models(self) -> None:
        self._window.side.present(self._window.side.setup, "Models")
        self._session.check_readiness()

    def _launcher(self) -> None:
        def install(_: Job) -> object:
            from repotell.engine.setup.launcher import install_launcher

            return install_launcher()

        self._session.start(self, install, lambda file: self._session.said.emit(f"Added {file}"), essential=True)

    def _about(self) -> None:
        from importlib.metadata import version

        about = "Documents and cited answers from a git repository, written on this device."
        text = f"repotell {version('repotell')}\n\n{about}"
        box = QMessageBox(QMessageBox.Icon.NoIcon, "About repotell", text, parent=self._window)
        box.setIconPixmap(icon("repotell").pixmap(56))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
