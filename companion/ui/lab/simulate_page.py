"""The Simulate page: what-if, and the wiki's speed charts."""

from PySide6.QtWidgets import QTabWidget

from companion.ui.lab.charts import Charts
from companion.ui.lab.what_if import WhatIf
from companion.ui.panel import Context, Panel
from companion.ui.widgets import column


class SimulatePage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.what_if, self.charts, self.tabs = WhatIf(context), Charts(context), QTabWidget()
        self.tabs.addTab(self.what_if, "What if")
        self.tabs.addTab(self.charts, "Speeds")
        self.setLayout(column(self.tabs))
