format: 1
name: parking
title: parking
