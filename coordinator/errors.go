package coordinator

import (
	"fmt"

	"connectrpc.com/connect"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
)

func unavailable(err error) error { return connect.NewError(connect.CodeUnavailable, err) }

func invalid(err error) error { return connect.NewError(connect.CodeInvalidArgument, err) }

// outage makes a failure of the store, if there is one, worth trying again.
func outage(err error) error {
	if err == nil {
		return nil
	}
	return unavailable(fmt.Errorf("%w: %w", blob.ErrUnavailable, err))
}

func unknownJob(id string) error {
	return connect.NewError(connect.CodeNotFound, fmt.Errorf(
		"there is no job %.80q: tandem jobs lists the ids, and with --stored those that only the store knows", id))
}

func takenID(id, why string) error {
	return connect.NewError(connect.CodeAlreadyExists, fmt.Errorf("job %q %s: choose another id", id, why))
}

func overLimit(format string, args ...any) error {
	return connect.NewError(connect.CodeResourceExhausted, fmt.Errorf(format, args...))
}

func tooLarge(what string, size, limit int64) error {
	return overLimit("%s has %d bytes, and the limit is %d MiB", what, size, limit>>20)
}

func checkJobID(id string) error {
	if job.ValidID(id) {
		return nil
	}
	return invalid(fmt.Errorf("job id %.80q must be 1 to 64 lower-case letters, digits and hyphens", id))
}

func checkNumerics(who string, numerics int) error {
	if numerics == job.Numerics {
		return nil
	}
	return connect.NewError(connect.CodeFailedPrecondition, fmt.Errorf(
		"%s has numerics version %d and the coordinator has version %d, so results could differ: "+
			"use the same release for both",
		who, numerics, job.Numerics))
}
