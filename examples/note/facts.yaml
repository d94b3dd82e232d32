nodes:
  note:
    operations: {Standard: {create: {written: /tmp/note.txt}}}
