"""The rules, by the sections of the rulebook.

A round                            sequence.py, deal.py, draft.py, gaining.py
Your turn                          turn.py, gaining.py
The channels                       channels.py
The Siphon Track                   siphon_track.py
Anomalies and Empowered Effects    anomalies.py
Who wins, in The idea              sequence.py
"""
