/**
 * Targets for Jazzer, run by {@code bench/fuzz}. The target {@code name} is the class {@code
 * NameTarget}, with seeds in the resource folder {@code fuzz/name}. Whatever it throws is a
 * finding.
 */
package io.toolgate.fuzz;
