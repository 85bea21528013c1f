from PySide6.QtWidgets import QApplication

from companion.ui.doctor_dialog import DoctorDialog
from companion.ui.request import Request
from tests.support.commands import linux_only, run


@linux_only
def test_it_offers_the_launch_option_that_the_command_prints(open_window, qtbot):
    window = open_window(Request())
    window.action("doctor").trigger()
    dialog = window.findChild(DoctorDialog)
    dialog.copy_option.click()
    printed = run("launch", "--steam-option").stdout.strip()
    assert QApplication.clipboard().text() == dialog.launch_option.text() == printed
    qtbot.waitUntil(lambda: "not running" in dialog.report.toPlainText(), timeout=60_000)
