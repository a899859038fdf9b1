name: hdag
defaults: paper # one set of validation rows, and no rivals: the learners are each other's
data:
  path: questions.csv
  label: type
  taxonomy: {separator: ":"}
split: {test_folds: 5}
features:
  - {text: text, language: ja, families: [graph]}
learners:
  - hdag-svm
  - {type: poly-svm, name: svm-1, degree: 1, binary: true}
  - {type: poly-svm, name: svm-2, degree: 2, binary: true}
  - snow
strategies: [all]
subsets:
  - {name: W, groups: [text.graph.words]}
  - {name: W+N, groups: [text.graph.words, text.graph.entities]}
  - {name: W+S, groups: [text.graph.words, text.graph.senses]}
  - {name: W+N+S, groups: [text.graph.words, text.graph.entities, text.graph.senses]}
metric: accuracy
refit: true
