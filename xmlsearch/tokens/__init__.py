"""API tokens. A token stands for its user, and can never do more than that user may do now.

Only a token's hash is stored, so the secret is known once: when it is made.
"""
