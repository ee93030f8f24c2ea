package io.drover.api.admin;

import java.util.List;

/** A list, as every admin route gives one. */
record Page<T>(List<T> data) {}
