package learn

import (
	"maps"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/learn/encode"
)

// Every learner has these two parameters. They shape its problem, so it never reads them itself.
const (
	scaleParam       = "scale"
	classWeightParam = "class_weight"
)

const balanced = "balanced"

func commonParams(scale string) map[string]param {
	weights := schema{"anyOf": []schema{
		{"enum": []string{"none", balanced}},
		{"type": "object", "additionalProperties": above(0)},
	}}
	return map[string]param{
		scaleParam: oneOf(scale, encode.None, encode.Standard, encode.MinMax, encode.MaxAbs),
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
	isCommon := func(name string, _ any) bool { return name == scaleParam || name == classWeightParam }
	common, own = merged(params), merged(params)
	maps.DeleteFunc(own, isCommon)
	maps.DeleteFunc(common, func(name string, value any) bool { return !isCommon(name, value) })
	return common, own
}
