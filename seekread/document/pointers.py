"""The words with which a site points from a text to its other pages."""

READ_ALSO = (
    "read (?:also|more|next)|(?:also|must) read|related"
    "|(?:lesen sie|lies) auch|auch (?:lesen|interessant)|mehr (?:zum thema|dazu)"
    "|(?:à )?lire (?:aussi|également)|(?:lea|lee) también|(?:te|le) puede interesar"
    "|leggi anche|leia (?:também|mais)|lees ook|(?:czytaj|zobacz) (?:też|także|również|więcej)"
    "|читайте (?:также|також)|διαβάστε (?:επίσης|ακόμη)|baca juga|相关阅读|延伸閱讀"
)
"""A pattern's branches, in lower case."""
