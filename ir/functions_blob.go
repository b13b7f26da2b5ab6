package ir

import "github.com/rddc/rddc/runtime/fn"

var blobFunctions = []*function{
	define("encode", "The UTF-8 of a text.", retyping(Varchar, Blob)),
	define("decode", "The text of which a BLOB is the UTF-8.", calling(fn.DecodeBlob, Varchar, Blob)),
	define("octet_length", "The number of bytes.", calling(fn.BlobLength, BigInt, Blob)),
	define("||", "The bytes of both.", rule(func(s site) (Expr, error) {
		joined, err := s.resolve("||", retyped(s.args[0], Varchar), retyped(s.args[1], Varchar))
		if err != nil {
			return nil, err
		}
		return retyped(joined, Blob), nil
	}, Blob, Blob, Blob)),
}
