package s3

import (
	"bytes"
	"context"

	"github.com/minio/minio-go/v7"

	"github.com/rddc/rddc/runtime/internal/travel"
	"github.com/rddc/rddc/runtime/storage"
)

// Put stores a small file in one request, for a caller that has checksums of its own.
func (s *system) Put(path string, data []byte) error {
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	bucket, key := split(path)
	_, err := s.PutObject(ctx, bucket, key, bytes.NewReader(data), int64(len(data)), "", "", minio.PutObjectOptions{DisableContentSha256: true})
	return s.explain(path, err)
}

// Pack implements travel.Traveller. Credentials never travel: each process has its own.
func (s *system) Pack() (travel.Luggage, error) { return ownSystem{}, nil }

type ownSystem struct{}

func (ownSystem) Unpack(ctx context.Context) (any, error) {
	return storage.Systems{}.ForWriting(ctx, "s3://")
}
