// Package learn turns what a plan says of a learner into one: it checks the parameters, fills in
// the defaults and builds it. The algorithms are in the packages below.
package learn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/learn/encode"
	"github.com/tandem-fs/tandem/internal/text/hdag"
	"github.com/tandem-fs/tandem/learner"
)

// A kind is one type of learner. What else it can do, it shows by the interfaces of package fast.
type kind struct {
	params map[string]param
	build  func(settings) learner.Learner
	// scale is the default of the parameter that every learner has. Empty is encode.None.
	scale string
	// refits is job.Learner.Refits.
	refits bool
	// regresses says that it predicts numbers too, and leavesOneOut that it takes a fast.Frame of that kind.
	regresses, leavesOneOut bool
	// shortlist is the default of search.shortlist, for a fast.Screened learner. closeStandIn says that its
	// stand-in differs from the full fit by little more than rounding.
	shortlist    int
	closeStandIn bool
	// keepsMissing says that it takes NaN for a missing number, and that no scaling would change its predictions.
	keepsMissing bool
	// nonNegative says that it reads features as counts.
	nonNegative bool
	// graphKernel is set if it compares graphs, and returns its kernel.
	graphKernel func(settings) hdag.Kernel
}

func (k kind) allParams() map[string]param {
	return merged(k.params, commonParams(cmp.Or(k.scale, encode.None)))
}

func merged[V any](tables ...map[string]V) map[string]V {
	all := map[string]V{}
	for _, table := range tables {
		maps.Copy(all, table)
	}
	return all
}

// Types returns the names of the learner types, sorted.
func Types() []string { return slices.Sorted(maps.Keys(kinds)) }

// Resolve checks a learner as a plan gives it and fills in its defaults.
// Its error is a *ParamError.
func Resolve(name, typ string, given map[string]any) (job.Learner, error) {
	kind, known := kinds[typ]
	if !known {
		problem := fmt.Sprintf("there is no learner %q", typ)
		return job.Learner{}, &ParamError{Param: "type", Problem: problem, Known: Types()}
	}
	params, err := resolveParams(typ, kind.allParams(), given)
	if err == nil && kind.nonNegative && params.word(scaleParam) == encode.Standard {
		problem := "scale: standard makes negative values, which " + typ + " cannot take: use none, minmax or maxabs"
		err = &ParamError{Param: scaleParam, Problem: problem}
	}
	return job.Learner{Name: name, Type: typ, Params: params, Refits: kind.refits}, err
}

// NeedsNonNegative reports whether the learner reads features as counts.
func NeedsNonNegative(l job.Learner) bool { return kinds[l.Type].nonNegative }

// Regresses reports whether the learner predicts numbers. Only a plugin itself can tell whether it does.
func Regresses(l job.Learner) bool { return l.Plugin != "" || kinds[l.Type].regresses }

// LeavesOneOut reports whether the learner predicts each row by all the others at the cost of one fit.
func LeavesOneOut(l job.Learner) bool { return kinds[l.Type].leavesOneOut && l.Tree == nil }

// Shortlist returns search.View's fields of that name for a learner. Given is the plan's setting, or nil.
func Shortlist(l job.Learner, given *int) (size int, approximate bool) {
	kind := kinds[l.Type]
	size = kind.shortlist
	if given != nil {
		size = *given
	}
	if l.Tree != nil && given == nil || kind.refits { // no stand-in knows a taxonomy, or is cheaper than Bayes
		return 0, false
	}
	return size, size > 0 && (!kind.closeStandIn || l.Tree != nil)
}

// New builds a built-in learner. It checks the parameters again, since they may come from a file or the network.
func New(l job.Learner) (learner.Learner, error) {
	resolved, err := Resolve(l.Name, l.Type, l.Params)
	if err != nil {
		return nil, err
	}
	return kinds[l.Type].build(resolved.Params), nil
}

// Plugins makes the learners that are not built in.
type Plugins interface {
	Learner(name string, params map[string]any) (learner.Learner, error)
}

// ResolvePlugin is Resolve for a plugin, which alone can judge the parameters that are its own.
func ResolvePlugin(name, plugin string, given map[string]any) (job.Learner, error) {
	common, own := splitParams(given)
	params, err := resolveParams(plugin, commonParams(encode.None), common)
	return job.Learner{Name: name, Type: "plugin", Plugin: plugin, Params: merged(params, own)}, err
}

// Build is New for any learner, a plugin or one with a taxonomy too.
func Build(l job.Learner, plugins Plugins) (learner.Learner, error) {
	flat, err := BuildFlat(l, plugins)
	if err != nil {
		return nil, err
	}
	return l.Tree.Learner(flat), nil
}

// BuildFlat is Build without the taxonomy: the learner that is trained at each of its forks.
func BuildFlat(l job.Learner, plugins Plugins) (learner.Learner, error) {
	if l.Plugin == "" {
		return New(l)
	}
	_, own := splitParams(l.Params)
	return plugins.Learner(l.Plugin, own)
}
