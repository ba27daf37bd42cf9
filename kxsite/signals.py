"""How the site calls on its apps without importing them. Connect receivers in `AppConfig.ready`."""

from django.dispatch import Signal

# Sent at each start of `serve`, before any request is answered.
serving = Signal()

# Sent once for a data folder, at the first start of `serve` without --no-demo.
demo_wanted = Signal()

# Sent every hour or so, to have leftovers removed. Files that were touched since `before` may still be wanted.
tidying = Signal()
