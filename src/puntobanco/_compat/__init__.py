"""All that is kept only so that what an earlier release stored still opens.

It imports today's code, and registers its migrations there. Today's code never imports it.
"""

from . import release_1_0 as release_1_0
