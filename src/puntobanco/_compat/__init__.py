"""All that is kept only for the sake of earlier releases, and of what they stored.

It imports today's code, and registers its migrations there. Today's code never imports it.
"""

from . import procedures as procedures
from . import release_1_0 as release_1_0
from . import sessions as sessions
