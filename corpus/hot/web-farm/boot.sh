#!/bin/sh
hostnamectl hostname $NAME
