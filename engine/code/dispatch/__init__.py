"""Where calls lead at run time: through variables, fields, interfaces and callbacks, read from bodies on demand."""
