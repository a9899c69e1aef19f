/** A small workout server and a guided tour of a real gateway in front of it. */
@NullMarked
package io.toolgate.demo;

import org.jspecify.annotations.NullMarked;
