"""The rules, by the sections of the rulebook.

The game in brief                   sequence.py
Earth actions                       earth_actions.py, auction.py
Supports, Acceleration              rockets.py
Mass and fuel                       fuel.py, stacks.py
Space moves, Landing and lift-off   flying.py
Dangers                             dangers.py
The flight plan                     routes/
Site actions                        site_actions.py
VP tokens                           vp_tokens.py
Free actions                        free_actions.py, gifts.py
Trading                             trades.py
The end                             ending.py

A function named `objection` or `against_...` returns the rule that an action breaks, or None if it is legal.
"""
