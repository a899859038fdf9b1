// Package s3 makes the client of the S3 server that the environment names, and words its refusals.
package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

// requestAttempts rides out a dropped connection. A longer outage is reported, so that callers can pause and say so.
const requestAttempts = 3

// Options are what the environment does not say.
type Options struct {
	// InstanceCredentials allows the role of the cloud machine or pod, if the environment holds no keys.
	InstanceCredentials bool
	// StallLimit is how long a transfer may move no byte. The default is a minute.
	StallLimit time.Duration
}

// NewClient checks the name of a bucket and returns a client for it. It sends no request, and
// its errors do not repeat the name, where people put passwords.
func NewClient(bucket string, options Options) (*minio.Client, error) {
	if strings.ContainsAny(bucket, ":@?") {
		return nil, errors.New("write only the bucket after s3://, and then the path: keys go in AWS_ACCESS_KEY_ID and " +
			"AWS_SECRET_ACCESS_KEY, and the server in AWS_ENDPOINT_URL")
	}
	if err := s3utils.CheckValidBucketName(bucket); err != nil {
		return nil, fmt.Errorf("write a store as s3://bucket/prefix, and a file as s3://bucket/key: %w", err)
	}
	endpoint, err := url.Parse(cmp.Or(os.Getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"))
	if err != nil || !isServer(endpoint) { // the value stays out of the message: it may hold a password
		return nil, errors.New("AWS_ENDPOINT_URL must be http://host[:port] or https://host[:port], with no user or path")
	}
	keys, err := findCredentials(options)
	if err != nil {
		return nil, err
	}
	secure := endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	dial := transport.DialContext
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return impatientConn{conn, cmp.Or(options.StallLimit, time.Minute)}, nil
	}
	return minio.New(endpoint.Host, &minio.Options{
		Creds:      keys,
		Secure:     secure,
		Transport:  transport,
		Region:     os.Getenv("AWS_REGION"),
		MaxRetries: requestAttempts,
	})
}

func isServer(u *url.URL) bool {
	web := u.Scheme == "http" || u.Scheme == "https"
	return web && u.Host != "" && u.User == nil && strings.Trim(u.Path, "/") == "" && u.RawQuery == ""
}

func findCredentials(options Options) (*credentials.Credentials, error) {
	id, secret := os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY")
	switch {
	case id != "" && secret != "":
		return credentials.NewStaticV4(id, secret, os.Getenv("AWS_SESSION_TOKEN")), nil
	case id == "" && secret == "" && options.InstanceCredentials:
		return credentials.NewIAM(""), nil
	}
	return nil, errors.New("S3 needs keys: set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
}

// NoSuchKey reports whether the server has answered that an object is not there.
func NoSuchKey(err error) bool {
	refusal, _ := errors.AsType[minio.ErrorResponse](err)
	return refusal.Code == minio.NoSuchKey
}

// WithFix adds to a client's error the fix for the usual mistakes.
func WithFix(err error) error {
	switch minio.ToErrorResponse(err).Code {
	case minio.NoSuchBucket:
		return fmt.Errorf("%w (create the bucket, or check AWS_ENDPOINT_URL)", err)
	case minio.AccessDenied, "InvalidAccessKeyId", "SignatureDoesNotMatch":
		return fmt.Errorf("%w (check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and the bucket's policy)", err)
	}
	return err
}

// An impatientConn fails once no byte has moved for limit. The client has no deadline on bodies,
// so a frozen server would otherwise hold a transfer for ever.
type impatientConn struct {
	net.Conn
	limit time.Duration
}

func (c impatientConn) Read(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.limit)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

func (c impatientConn) Write(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.limit)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}
