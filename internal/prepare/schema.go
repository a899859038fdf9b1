package prepare

import (
	"maps"

	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/plan"
)

// Schema returns the JSON Schema of a plan, with the built-in learners and their parameters.
func Schema() map[string]any {
	params := map[string]map[string]any{}
	for _, typ := range learn.Types() {
		params[typ] = learn.ParamSchemas(typ)
	}
	// The paper's learners are all handed the same parameters, and each keeps its own defaults.
	params[plan.PaperLearners] = learn.ParamSchemas(plan.PaperTypes()[0])
	for _, typ := range plan.PaperTypes() {
		maps.DeleteFunc(params[plan.PaperLearners], func(name string, _ any) bool { return params[typ][name] == nil })
	}
	for _, schema := range params[plan.PaperLearners] {
		delete(schema.(map[string]any), "default")
	}
	return plan.JSONSchema(params)
}
