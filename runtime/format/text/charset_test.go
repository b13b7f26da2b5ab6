package text

import _ "github.com/rddc/rddc/runtime/format/charset" // for the option encoding
