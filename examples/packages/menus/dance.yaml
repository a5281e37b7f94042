version: 1
depends_on: [../recipes]
