/** The routes under {@code /admin}. {@link io.drover.api.admin.AdminKeyCheck} guards every controller in this package. */
@NullMarked
package io.drover.api.admin;

import org.jspecify.annotations.NullMarked;
