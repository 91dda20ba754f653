"""Other tools' files, read into history, votes or polls."""
