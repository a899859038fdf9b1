package learn

import (
	"github.com/tandem-fs/tandem/internal/learn/bayes"
	"github.com/tandem-fs/tandem/internal/learn/blend"
	"github.com/tandem-fs/tandem/internal/learn/encode"
	"github.com/tandem-fs/tandem/internal/learn/gaussian"
	"github.com/tandem-fs/tandem/internal/learn/knn"
	"github.com/tandem-fs/tandem/internal/learn/lda"
	"github.com/tandem-fs/tandem/internal/learn/liblinear"
	"github.com/tandem-fs/tandem/internal/learn/logistic"
	"github.com/tandem-fs/tandem/internal/learn/maxent"
	"github.com/tandem-fs/tandem/internal/learn/online"
	"github.com/tandem-fs/tandem/internal/learn/ridge"
	"github.com/tandem-fs/tandem/internal/learn/snow"
	"github.com/tandem-fs/tandem/internal/learn/svm"
	"github.com/tandem-fs/tandem/internal/learn/trees"
	"github.com/tandem-fs/tandem/internal/text/hdag"
	"github.com/tandem-fs/tandem/learner"
)

// kinds holds every built-in learner by its type.
var kinds = map[string]kind{
	"multinomial-nb": {
		params:      map[string]param{"smoothing": positive(1)},
		build:       func(s settings) learner.Learner { return bayes.Multinomial(s.number("smoothing")) },
		refits:      true,
		nonNegative: true,
	},
	"bernoulli-nb": {
		params: map[string]param{"smoothing": positive(1)},
		build:  func(s settings) learner.Learner { return bayes.Bernoulli(s.number("smoothing")) },
		refits: true,
	},
	"gaussian-nb": {
		params: map[string]param{"smoothing": positive(1e-9)},
		build:  func(s settings) learner.Learner { return gaussian.Learner{Smoothing: s.number("smoothing")} },
		scale:  encode.Standard,
	},

	"ridge": {
		params: map[string]param{"penalty": positive(1)},
		build:  func(s settings) learner.Learner { return ridge.Learner{Penalty: s.number("penalty")} },
		scale:  encode.Standard, regresses: true, leavesOneOut: true, shortlist: 8, closeStandIn: true,
	},
	"lda": {
		params: map[string]param{"shrinkage": share(0)},
		build:  func(s settings) learner.Learner { return lda.Learner{Shrinkage: s.number("shrinkage")} },
		scale:  encode.Standard, shortlist: 8, closeStandIn: true,
	},
	"logistic": {
		params: map[string]param{"c": positive(1)},
		build:  func(s settings) learner.Learner { return logistic.Learner{C: s.number("c")} },
		scale:  encode.Standard, shortlist: 8, closeStandIn: true,
	},
	"knn": {
		params: map[string]param{"neighbors": count(5, 1000), "smoothing": atLeastZero(1)},
		build: func(s settings) learner.Learner {
			return knn.Learner{Neighbors: s.count("neighbors"), Smoothing: s.number("smoothing")}
		},
		scale: encode.Standard, regresses: true,
	},
	"boosted-trees": {
		params: map[string]param{
			"trees": count(100, 10_000), "depth": count(4, 12), "rate": fraction(0.1), "bins": count(64, 255),
		},
		build: func(s settings) learner.Learner {
			return trees.Learner{
				Trees: s.count("trees"), Depth: s.count("depth"), Rate: s.number("rate"), Bins: s.count("bins"),
			}
		},
		regresses: true, keepsMissing: true, shortlist: 10,
	},
	"blend": {
		build:     func(settings) learner.Learner { return blend.Learner{} },
		regresses: true, keepsMissing: true,
	},

	"l2r-lr-dual": {
		params: solverParams(1, 0.1, 1000),
		build:  func(s settings) learner.Learner { return liblinear.Logistic(solverSettings(s)) },
		scale:  encode.Standard,
	},
	"l1r-l2loss-svc": {
		params: solverParams(1, 0.01, 1000),
		build:  func(s settings) learner.Learner { return liblinear.SparseSVC(solverSettings(s)) },
		scale:  encode.Standard,
	},
	"maxent": {
		params: solverParams(0.5, 1e-4, 300),
		build:  func(s settings) learner.Learner { return maxent.Learner(solverSettings(s)) },
		scale:  encode.Standard,
	},

	"averaged-hinge": onlineKind(20, map[string]param{"rate": positive(3)},
		func(s settings) online.Rule { return online.AveragedHinge(s.number("rate")) }),
	"cw": onlineKind(3, map[string]param{"confidence": positive(1)},
		func(s settings) online.Rule { return online.CW(s.number("confidence")) }),
	"scw1": onlineKind(3, map[string]param{"confidence": positive(1), "c": positive(0.3)},
		func(s settings) online.Rule { return online.SCW1(s.number("confidence"), s.number("c")) }),
	"scw2": onlineKind(3, map[string]param{"confidence": positive(1), "c": positive(1)},
		func(s settings) online.Rule { return online.SCW2(s.number("confidence"), s.number("c")) }),
	"arow": onlineKind(3, map[string]param{"regularization": positive(10)},
		func(s settings) online.Rule { return online.AROW(s.number("regularization")) }),
	"pa": onlineKind(10, nil,
		func(settings) online.Rule { return online.PA() }),
	"pa1": onlineKind(10, map[string]param{"c": positive(0.1)},
		func(s settings) online.Rule { return online.PA1(s.number("c")) }),
	"pa2": onlineKind(10, map[string]param{"c": positive(0.1)},
		func(s settings) online.Rule { return online.PA2(s.number("c")) }),
	"loglinear-sgd": onlineKind(10, map[string]param{"rate": positive(0.1)},
		func(s settings) online.Rule { return online.LogLinear(s.number("rate")) }),
	"snow": {
		params: map[string]param{
			"promotion": aboveOne(1.35), "demotion": fraction(0.8),
			"threshold": positive(3), "epochs": count(5, 1_000_000),
		},
		build: func(s settings) learner.Learner {
			return snow.Learner{
				Promotion: s.number("promotion"), Demotion: s.number("demotion"),
				Threshold: s.number("threshold"), Epochs: s.count("epochs"),
			}
		},
		scale: encode.Standard,
	},

	"hdag-svm": {
		params:      svmParams(10, map[string]param{"decay": fraction(0.5), "size": count(2, hdag.MaxSize)}),
		build:       func(s settings) learner.Learner { return svmLearner(s, svm.Graphs(hdagKernel(s))) },
		graphKernel: hdagKernel,
		scale:       encode.Standard,
	},
	"poly-svm": {
		params: svmParams(1, map[string]param{"degree": count(2, 2), "binary": flag(false)}),
		build: func(s settings) learner.Learner {
			return svmLearner(s, svm.Polynomial{Degree: s.count("degree"), Binary: s.flag("binary")})
		},
		scale: encode.Standard,
	},
}

func solverParams(c, tolerance float64, passes int) map[string]param {
	return map[string]param{
		"c":          positive(c),
		"tolerance":  positive(tolerance),
		"max_passes": count(passes, 1_000_000),
		"intercept":  flag(true),
	}
}

func solverSettings(s settings) liblinear.Settings {
	return liblinear.Settings{
		C: s.number("c"), Tolerance: s.number("tolerance"),
		MaxPasses: s.count("max_passes"), Intercept: s.flag("intercept"),
	}
}

func onlineKind(epochs int, own map[string]param, rule func(settings) online.Rule) kind {
	return kind{
		params: merged(own, map[string]param{
			"epochs": count(epochs, 100_000), "intercept": flag(true), "shuffle": flag(true),
		}),
		build: func(s settings) learner.Learner {
			schedule := online.Schedule{
				Epochs: s.count("epochs"), Intercept: s.flag("intercept"), Shuffle: s.flag("shuffle"),
			}
			return online.Learner{Rule: rule(s), Schedule: schedule}
		},
		scale: encode.Standard,
	}
}

func svmParams(c float64, ofKernel map[string]param) map[string]param {
	return merged(ofKernel, map[string]param{
		"c": positive(c), "tolerance": positive(1e-3), "max_passes": count(1000, 1_000_000),
	})
}

func hdagKernel(s settings) hdag.Kernel {
	return hdag.Kernel{Decay: s.number("decay"), Size: s.count("size")}
}

func svmLearner(s settings, kernel svm.Kernel) learner.Learner {
	return svm.Learner{
		Kernel: kernel, C: s.number("c"), Tolerance: s.number("tolerance"), MaxPasses: s.count("max_passes"),
	}
}
