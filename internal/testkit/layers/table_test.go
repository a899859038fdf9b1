package layers

import "strings"

// The tables name a package by its folder, less any "internal/".

// product lists the layers, lowest first. A package imports only from those below its own.
var product = [][]string{
	// Tools that know nothing of Tandem.
	strings.Fields("arrowipc cache durable inverted learners/buffer monitor numeric packed s3 sheet theme trust versioned"),
	// What the rest is written in terms of.
	strings.Fields("learner plan storage annotation collect/evidence examples search userfile vote wordnet"),
	// Tables, objects and scores.
	strings.Fields("blob hdag learners/linear metric plugins/protocol stackexchange table"),
	// What is made of those.
	strings.Fields("diskcache layout learner/plugin learners/condensed plugins/process question/family question/surround source stats taxonomy"),
	// A job, and the sources of its columns, labels and models.
	strings.Fields(`job collect crowd question plugins
		learners/bayes learners/gaussian learners/liblinear learners/maxent learners/online learners/snow learners/svm`),
	// The parts of a job.
	strings.Fields("api budget learners result task"),
	// A job's data, state and model.
	strings.Fields("estimate ledger model prepare"),
	// The work on a job.
	strings.Fields("client draft eval outdir progress replica schedule"),
	// Its showing, and the node that computes.
	strings.Fields("live report worker"),
	{"coordinator"},
	{"cmd/tandem", "examples/plugin"},
}

// support is for tests alone. Its layers lie above the product's.
var support = [][]string{
	strings.Fields("browsertest deploy faults jobtest layers learners/learnertest miniotest oracle"),
	strings.Fields("learner/conformance netlab"),
}

// pure packages compute from their arguments alone, and import nothing of inputOutput.
var pure = strings.Fields(`annotation arrowipc cache collect/evidence eval hdag inverted job layout learner learners ledger metric
	model numeric packed question/family question/surround schedule search sheet stats task taxonomy versioned vote
	learners/bayes learners/condensed learners/gaussian learners/liblinear learners/linear learners/maxent learners/online
	learners/buffer learners/snow learners/svm`)

// inputOutput reaches files, networks, processes or chance. A name stands for the packages under it too.
var inputOutput = strings.Fields(`os net syscall log plugin database io/fs io/ioutil path/filepath crypto/rand crypto/tls
	golang.org/x/sys/unix golang.org/x/sys/windows google.golang.org/grpc connectrpc.com go.uber.org/zap go.etcd.io
	github.com/hashicorp github.com/minio github.com/gofrs/flock github.com/prometheus
	storage client diskcache durable monitor outdir plugins replica s3 trust userfile`)

// onlyText lies under inputOutput by its name alone.
const onlyText = "net/url"
