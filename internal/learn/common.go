package learn

import (
	"maps"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/learn/encode"
)

// Every learner has these parameters. They shape its problem, so it never reads them itself.
const (
	scaleParam       = "scale"
	classWeightParam = "class_weight"
	missingParam     = "missing_numbers"
)

const balanced = "balanced"

// The values of missingParam. Both put the median in a gap, and the first also marks the gap.
const flagMissing, fillMissing = "flag", "median"

func commonParams(scale string) map[string]param {
	weights := schema{"anyOf": []schema{
		{"enum": []string{"none", balanced}},
		{"type": "object", "additionalProperties": above(0)},
	}}
	// It is absent unless it is given, so that a job without it keeps its digest.
	missing := oneOf("", flagMissing, fillMissing)
	missing.fallback = nil
	return map[string]param{
		missingParam: missing,
		scaleParam:   oneOf(scale, encode.None, encode.Standard, encode.MinMax, encode.MaxAbs),
		classWeightParam: {
			fallback: "none", expects: "none, balanced, or a map from classes to numbers above 0",
			schema: weights, parse: parseClassWeight,
		},
	}
}

func parseClassWeight(given any) (any, bool) {
	weights, isMap := given.(map[string]any)
	if !isMap {
		return oneOf("", "none", balanced).parse(given)
	}
	for _, weight := range weights {
		if x, ok := weight.(float64); !ok || x <= 0 {
			return nil, false
		}
	}
	return weights, true
}

// Scale returns how a resolved learner's features are scaled.
func Scale(l job.Learner) string {
	if kinds[l.Type].keepsMissing {
		return encode.Raw
	}
	if scale, ok := l.Params[scaleParam].(string); ok {
		return scale
	}
	return encode.None
}

// FlagsMissing reports whether a resolved learner gets a feature that says where a number is missing.
func FlagsMissing(l job.Learner) bool {
	return l.Params[missingParam] == flagMissing && !kinds[l.Type].keepsMissing
}

// WithMissingFlags turns those features on, unless the learner's parameters settle it or it sees the gaps itself.
func WithMissingFlags(l job.Learner) job.Learner {
	if !kinds[l.Type].keepsMissing {
		l.Params = merged(map[string]any{missingParam: flagMissing}, l.Params)
	}
	return l
}

// FillingGaps returns a learner that sees the rows as another does, but with missing numbers filled in and flagged.
func FillingGaps(l job.Learner) job.Learner {
	if kinds[l.Type].keepsMissing {
		l.Type = ""
	}
	return WithMissingFlags(l)
}

// ClassWeights returns whether a resolved learner gives every class the same total weight,
// and otherwise the weights of the classes that it names.
func ClassWeights(l job.Learner) (balance bool, named map[string]float64) {
	weights, isMap := l.Params[classWeightParam].(map[string]any)
	if !isMap {
		return l.Params[classWeightParam] == balanced, nil
	}
	named = map[string]float64{}
	for class, weight := range weights {
		named[class], _ = weight.(float64)
	}
	return false, named
}

func splitParams(params map[string]any) (common, own map[string]any) {
	isCommon := func(name string, _ any) bool {
		return name == scaleParam || name == classWeightParam || name == missingParam
	}
	common, own = merged(params), merged(params)
	maps.DeleteFunc(own, isCommon)
	maps.DeleteFunc(common, func(name string, value any) bool { return !isCommon(name, value) })
	return common, own
}
