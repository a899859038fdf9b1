package plugin

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tandem-fs/tandem/internal/learn/plugins/protocol"
	"github.com/tandem-fs/tandem/learner"
)

// A server holds the latest model. The host makes one call at a time.
type server struct {
	protocol.UnimplementedLearnerServer
	config  Config
	model   learner.Model
	classes int
}

// invalidArgument marks a learner's error, which a restart would only repeat.
func invalidArgument(err error) error {
	if err == nil {
		return nil
	}
	return status.Error(codes.InvalidArgument, err.Error())
}

func (s *server) learner(params string) (learner.Learner, error) {
	return s.config.New(func(into any) error {
		decoder := json.NewDecoder(strings.NewReader(params))
		decoder.DisallowUnknownFields()
		return decoder.Decode(into)
	})
}

// replace drops the model for the one that build returns.
func (s *server) replace(params string, classes uint32, build func(learner.Learner) (learner.Model, error)) error {
	learner.Recycle(s.model)
	s.model = nil
	s.classes = int(classes)
	l, err := s.learner(params)
	if err != nil {
		return invalidArgument(err)
	}
	model, err := build(l)
	if err == nil {
		s.model = model
	}
	return invalidArgument(err)
}

func (s *server) Check(_ context.Context, request *protocol.CheckRequest) (*protocol.Empty, error) {
	_, err := s.learner(request.GetParams())
	return &protocol.Empty{}, invalidArgument(err)
}

func (s *server) Fit(ctx context.Context, request *protocol.FitRequest) (*protocol.FitResponse, error) {
	problem := learner.Problem{Classes: int(request.GetClasses()), Seed: request.GetSeed()}
	var err error
	problem.X, err = protocol.ReadMatrix(request.GetX())
	if err != nil {
		return nil, err
	}
	if problem.Classes == 1 && !s.config.Regression {
		return nil, invalidArgument(errors.New("this plugin does not predict numbers: choose another learner"))
	}
	if err := protocol.ReadLabels(&problem, request.GetLabels()); err != nil {
		return nil, err
	}
	err = s.replace(request.GetParams(), request.GetClasses(), func(l learner.Learner) (learner.Model, error) {
		return l.Fit(ctx, problem)
	})
	return &protocol.FitResponse{StoppedEarly: !learner.Converged(s.model), Regression: problem.Targets != nil}, err
}

func (s *server) Load(_ context.Context, request *protocol.LoadRequest) (*protocol.Empty, error) {
	load := func(l learner.Learner) (learner.Model, error) { return l.Load(request.GetData()) }
	return &protocol.Empty{}, s.replace(request.GetParams(), request.GetClasses(), load)
}

func (s *server) Predict(_ context.Context, request *protocol.Matrix) (*protocol.Prediction, error) {
	x, err := protocol.ReadMatrix(request)
	if err != nil {
		return nil, err
	}
	probabilities := make([]float64, x.Rows()*s.classes)
	if err := s.model.Probabilities(probabilities, x); err != nil {
		return nil, invalidArgument(err)
	}
	data, err := binary.Append(nil, binary.LittleEndian, probabilities)
	return &protocol.Prediction{Probabilities: data}, err
}

func (s *server) Save(context.Context, *protocol.Empty) (*protocol.SavedModel, error) {
	data, err := s.model.MarshalBinary()
	return &protocol.SavedModel{Data: data}, invalidArgument(err)
}
