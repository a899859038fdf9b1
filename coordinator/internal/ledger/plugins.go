package ledger

import (
	"maps"
	"slices"
)

// PluginsOf lists the plugins that a run trains with.
func (j *Job) PluginsOf(run int) []string {
	var plugins []string
	for _, view := range j.Spec.Runs[run].Views {
		if name := j.Spec.Learners[view.Learner].Plugin; name != "" && !slices.Contains(plugins, name) {
			plugins = append(plugins, name)
		}
	}
	return plugins
}

// unpinUnproven unpins each plugin whose runs have all failed before their first answer.
// Nothing of that version is kept, and mending it may well change its fingerprint.
func (j *Job) unpinUnproven() {
	inUse := map[string]bool{}
	for i, run := range j.Runs {
		if run.Failure == "" || run.Answers > 0 {
			for _, name := range j.PluginsOf(i) {
				inUse[name] = true
			}
		}
	}
	j.Plugins = maps.Clone(j.Plugins)
	maps.DeleteFunc(j.Plugins, func(name, _ string) bool { return !inUse[name] })
}
