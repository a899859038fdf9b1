# Which measurements tell three kinds of wine apart? docs/defaults.md explains all that this leaves out.
data: {path: wine.csv, label: cultivar}
