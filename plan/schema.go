package plan

import (
	"reflect"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// choices lists the words that a field may hold, by the noun in its oneof tag.
var choices = map[string][]string{
	"strategy":          search.StrategyNames(nil),
	"metric":            metric.Names(),
	"floating rule":     {"figueroa", "pudil", "mlxtend", "none"},
	"set of defaults":   {TableDefaults, PaperDefaults},
	"rule for the size": {HeldOutSize, BestSize},
	"column type":       {"text", "number"},
	"format":            {"arff", "arrow", "csv", "jsonl", "libsvm", "parquet", "tsv", "xlsx"},
	"decimal mark":      {".", ","},
	"language":          {"en", "ja"},
	"kind of links":     {"order", "dependencies", "both"},
	"family": {
		"words", "sentences", "sentiment", "entities", "phrases", "dependencies", "verbs", "predicates",
		"wordnet", "collocations", "concepts", "graph",
	},
	"rule for unlabeled rows":     {"refuse", "drop"},
	"rule for similar labels":     {"refuse", "merge", "keep"},
	"rule for similar categories": {"merge", "keep"},
}

// synonyms gives some choices a second name.
var synonyms = map[string]string{"libsvm": "svmlight"}

// shorthands gives the key that a lone value stands for, in the types that may be written as one.
var shorthands = map[reflect.Type]string{
	reflect.TypeFor[Learner](): "type", reflect.TypeFor[File](): "path", reflect.TypeFor[Table](): "path",
}

// A schema lists the keys of a struct and of those that it embeds, as their yaml tags give them.
type schema struct {
	names  []string
	fields map[string]reflect.StructField
	// rest indexes the map that takes unknown keys. It may be nil.
	rest []int
}

func schemaOf(t reflect.Type) schema {
	s := schema{fields: map[string]reflect.StructField{}}
	for _, field := range reflect.VisibleFields(t) {
		name, option, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if option == "rest" {
			s.rest = field.Index
		} else if name != "" {
			s.names = append(s.names, name)
			s.fields[name] = field
		}
	}
	return s
}

// homesOf lists the outermost sections, from the one at key down, that have a key of this name.
func homesOf(name, key string, t reflect.Type) []string {
	s := schemaOf(t)
	if slices.Contains(s.names, name) {
		return []string{key}
	}
	var homes []string
	for _, known := range s.names {
		if inner := s.fields[known].Type; inner.Kind() == reflect.Struct {
			homes = append(homes, homesOf(name, child(key, known), inner)...)
		}
	}
	return homes
}
