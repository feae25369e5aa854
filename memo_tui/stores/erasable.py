from memo_tui.stores.protocols import Erasable as Erasable
