# Where ocli and JSON-Schema-Test-Suite (44401e0c) differ, by the rule in docs/input.md that explains it.
# A case is FILE/GROUP/TEST, counted from 0.

# Valid, and refused.
A body that lists its fields takes no others: [additionalProperties/4/0, not/3/1, properties/0/3]

# Invalid, and let through.
A oneOf passes when any branch does:
  [oneOf/0/2, oneOf/1/2, oneOf/2/0, oneOf/4/0, oneOf/6/2, oneOf/7/1, oneOf/8/3, oneOf/9/2,
   unevaluatedProperties/34/2, unevaluatedProperties/34/7, unevaluatedProperties/35/5, unevaluatedProperties/35/6,
   unevaluatedProperties/35/7, unevaluatedProperties/35/8, unevaluatedProperties/35/9, unevaluatedProperties/35/10,
   unevaluatedProperties/35/14, unevaluatedProperties/35/15, unevaluatedProperties/35/16,
   unevaluatedProperties/35/17, unevaluatedProperties/35/20]
An empty enum checks nothing: [enum/14/0, enum/14/1, enum/14/2, enum/14/3, enum/14/4, enum/14/5]
A closed part also takes the fields that its other parts list: [dependentSchemas/3/0, dependentSchemas/3/2]
An optional field may be null: [patternProperties/2/1]
A schema in a dialect of its own checks nothing: [vocabulary/0/0, vocabulary/1/0]
# These refer to json-schema.org, which the test does not reach.
A reference that leads nowhere checks nothing: [defs/0/1, ref/6/1]
