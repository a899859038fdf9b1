# Which measurements tell a malignant tumor from a benign one? docs/defaults.md explains all that this leaves out.
data: {path: tumors.csv, label: diagnosis}
