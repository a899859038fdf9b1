// Package api is the protocol that coordinators speak with workers and researchers.
package api

//go:generate buf generate

import (
	"encoding/json"
	"fmt"

	"github.com/tandem-fs/tandem/internal/job"
)

// format is the version of the JSON in a Payload.
const format = 1

// Pack wraps a value for a message.
func Pack(value any) (*Payload, error) {
	text, err := json.Marshal(value)
	return &Payload{Format: format, Json: text}, err
}

// Unpack returns the value that a message carries.
func Unpack[T any](p *Payload) (T, error) {
	var value T
	if p.GetFormat() != format {
		return value, fmt.Errorf("the message has format %d and this Tandem reads format %d: run the same release on both sides", p.GetFormat(), format)
	}
	err := json.Unmarshal(p.GetJson(), &value)
	return value, err
}

// UnpackSpec is Unpack for a spec, which it checks.
func UnpackSpec(p *Payload) (*job.Spec, error) {
	text, err := Unpack[json.RawMessage](p)
	if err != nil {
		return nil, err
	}
	return job.ParseSpec(text)
}
