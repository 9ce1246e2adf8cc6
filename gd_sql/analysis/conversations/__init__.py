"""Single conversations: finding one, labelling its calls, and aligning it with another."""
