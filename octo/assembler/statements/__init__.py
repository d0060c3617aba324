"""What each statement does. A rule's alias in grammar.lark is the name of a method here."""
