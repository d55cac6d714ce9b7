"""The rules, by the sections of the rulebook.

Setting up                            set_up.py
Resources, batteries and transport    payment.py, rewards.py
A round                               sequence.py
1. Plan                               plan.py
2. Deploy                             deploy.py, abilities.py
3. Objectives                         objectives.py, rewards.py, cubes.py
4. Scout                              scout.py, search_team.py
5. New objectives                     new_objectives.py
6. Clean-up                           clean_up.py
7. Secure districts                   secure_districts.py
8. Refresh                            refresh.py, abilities.py
The end                               ending.py

Each question is a `Step` (step.py), with its prompt, its legal actions and their effects side by side.
"""
