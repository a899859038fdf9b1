// Package api is the protocol that coordinators speak with workers and researchers.
package api

//go:generate buf generate

import (
	"encoding/json"
	"fmt"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/task"
)

// The versions of the JSON in a Payload. That of a lease stands apart, since researchers' programs never see one.
const (
	format      = 1
	leaseFormat = 2
)

// WorkerVersion is what a worker sends as Worker.Numerics. Coordinators of every release check that field
// before they grant a lease, so its thousands carry the format of leases too. A worker that was granted a
// lease and could not read it would count as lost, and in the end fail the run.
const WorkerVersion = 1000*(leaseFormat-1) + job.Numerics

// SplitWorkerVersion returns the two versions in a WorkerVersion.
func SplitWorkerVersion(version uint32) (leases, numerics int) {
	return int(version/1000) + 1, int(version % 1000)
}

// Pack wraps a value for a message.
func Pack(value any) (*Payload, error) { return pack(value, format) }

// Unpack returns the value that a message carries.
func Unpack[T any](p *Payload) (T, error) { return unpack[T](p, format) }

// PackLease is Pack for a lease.
func PackLease(lease task.Lease) (*Payload, error) { return pack(lease, leaseFormat) }

// UnpackLease is Unpack for a lease.
func UnpackLease(p *Payload) (*task.Lease, error) { return unpack[*task.Lease](p, leaseFormat) }

func pack(value any, format uint32) (*Payload, error) {
	text, err := json.Marshal(value)
	return &Payload{Format: format, Json: text}, err
}

func unpack[T any](p *Payload, format uint32) (T, error) {
	var value T
	if err := p.checkFormat(format); err != nil {
		return value, err
	}
	err := json.Unmarshal(p.GetJson(), &value)
	return value, err
}

// UnpackSpec is Unpack for a spec, which it checks.
func UnpackSpec(p *Payload) (*job.Spec, error) {
	if err := p.checkFormat(format); err != nil {
		return nil, err
	}
	return job.ParseSpec(p.GetJson())
}

func (p *Payload) checkFormat(known uint32) error {
	if p.GetFormat() == known {
		return nil
	}
	return fmt.Errorf("the message has format %d and this Tandem reads format %d: "+
		"run the same release on both sides", p.GetFormat(), known)
}
