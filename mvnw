#!/bin/sh
exec mvn "$@"
